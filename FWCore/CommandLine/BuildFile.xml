<use name="FWCore/Utilities"/>
<use name="boost_program_options"/>
<!-- Runs once, and every first build waits for it. -->
<flags CXXFLAGS="-O0"/>
<export>
  <lib name="1"/>
</export>
