<use name="catch2"/>
<bin name="testTestProcessor" file="testTestProcessor.cc"/>
