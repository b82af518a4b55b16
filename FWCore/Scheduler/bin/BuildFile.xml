<bin name="cmsRun" file="cmsRun.cc">
  <use name="FWCore/PythonParameterSet"/>
  <use name="boost_program_options"/>
  <flags CXXFLAGS="-O0"/>
</bin>
