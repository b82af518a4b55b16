<use name="FWCore/CommandLine"/>
<flags CXXFLAGS="-O0"/>
<flags SEPTUM_NOT_FOR_RUN="1"/>
<bin name="edmDumpEventContent" file="edmDumpEventContent.cc"/>
<bin name="edmProvDump" file="edmProvDump.cc"/>
<bin name="septumTallyEvents" file="septumTallyEvents.cc"/>
