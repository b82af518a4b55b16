<iftool name="rocm">
  <library file="Zmumu.hip.cc" name="HeterogeneousTestZmumuPlugins">
    <use name="FWCore/DataSets"/>
    <use name="HeterogeneousCore/Analysis"/>
    <use name="HeterogeneousCore/Device"/>
    <use name="HeterogeneousCore/Histograms"/>
    <flags EDM_PLUGIN="1"/>
  </library>
</iftool>
