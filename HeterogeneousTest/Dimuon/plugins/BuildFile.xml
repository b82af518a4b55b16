<use name="FWCore/Framework"/>
<use name="FWCore/ParameterSet"/>
<use name="FWCore/Table"/>

<iftool name="rocm">
  <library file="DimuonProducer.hip.cc" name="HeterogeneousTestDimuonPlugins">
    <use name="FWCore/MessageLogger"/>
    <use name="HeterogeneousCore/Analysis"/>
    <use name="HeterogeneousCore/Device"/>
    <use name="HeterogeneousCore/ROCmUtilities"/>
    <flags EDM_PLUGIN="1"/>
  </library>
</iftool>

<library file="DimuonSummary.cc ToyMuonSource.cc" name="HeterogeneousTestDimuonHostPlugins">
  <use name="FWCore/Random" source_only="true"/>
  <flags EDM_PLUGIN="1"/>
</library>

<!-- A library of its own, so that the rest runs where there is no ROOT. -->
<iftool name="root">
  <library file="DimuonHistogram.cc" name="HeterogeneousTestDimuonRootPlugins">
    <use name="root"/>
    <use name="CommonTools/UtilAlgos"/>
    <flags EDM_PLUGIN="1"/>
  </library>
</iftool>
