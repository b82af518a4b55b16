<use name="rocm"/>
<flags SEPTUM_BACKENDS="cpu"/>
