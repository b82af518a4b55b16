<use name="rocm"/>
