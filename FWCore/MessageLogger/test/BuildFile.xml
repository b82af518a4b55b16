<bin file="testLog.cc" name="testFWCoreMessageLogger">
  <use name="FWCore/MessageLogger"/>
  <use name="catch2"/>
</bin>
<library file="LogEmitter.cc" name="FWCoreMessageLoggerTestPlugins">
  <use name="FWCore/Framework"/>
  <use name="FWCore/MessageLogger"/>
  <flags CPPDEFINES="EDM_ML_DEBUG"/>
  <flags EDM_PLUGIN="1"/>
</library>
