<use name="catch2"/>
<bin name="testTable" file="testTable.cc"/>
