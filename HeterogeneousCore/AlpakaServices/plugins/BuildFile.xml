<library file="alpaka/*.cc" name="HeterogeneousCoreAlpakaServicesPlugins">
  <use name="FWCore/MessageLogger"/>
  <use name="FWCore/ParameterSet"/>
  <flags ALPAKA_BACKENDS="1" SEPTUM_EMULATE_GPU="1"/>
</library>
