<use name="FWCore/ParameterSet"/>
<use name="pybind11"/>
<use name="python"/>
<!-- Runs once a job, and is the slowest file to compile. Its unoptimised inline functions stay private. -->
<flags CXXFLAGS="-O0 -fvisibility-inlines-hidden"/>
<export>
  <lib name="1"/>
</export>
