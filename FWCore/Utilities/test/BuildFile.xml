<use name="catch2"/>
<bin name="testUtilities" file="testUtilities.cc"/>
