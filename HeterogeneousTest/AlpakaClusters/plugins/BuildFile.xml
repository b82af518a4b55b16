<use name="DataFormats/Portable"/>
<use name="FWCore/Framework"/>
<use name="HeterogeneousTest/Clusters"/>

<library name="HeterogeneousTestAlpakaClustersPlugins" file="*.cc">
  <flags EDM_PLUGIN="1"/>
</library>

<library name="HeterogeneousTestAlpakaClustersPortablePlugins" file="alpaka/*.cc">
  <use name="HeterogeneousCore/AlpakaCore"/>
  <flags ALPAKA_BACKENDS="1" EDM_PLUGIN="1"/>
</library>
