<iftool name="rocm">
  <library file="Queries.hip.cc" name="HeterogeneousTestAdlPlugins">
    <use name="HeterogeneousCore/Analysis"/>
    <use name="HeterogeneousCore/Device"/>
    <use name="HeterogeneousCore/Histograms"/>
    <flags EDM_PLUGIN="1"/>
  </library>
</iftool>
