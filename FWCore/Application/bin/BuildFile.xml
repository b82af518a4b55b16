<bin name="cmsRun" file="cmsRun.cc JobReport.cc JsonFile.cc KnownFiles.cc PlanExport.cc ProgressLine.cc SignalHandlers.cc
                         Timeline.cc Watchdog.cc">
  <use name="FWCore/PythonParameterSet"/>
  <use name="boost_program_options"/>
  <use name="json"/>
  <flags CXXFLAGS="-O0"/>
  <flags SEPTUM_UNITY="1"/>
</bin>
