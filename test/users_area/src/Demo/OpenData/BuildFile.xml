<use name="FWCore/Framework"/>
<use name="FWCore/PluginManager"/>
<use name="FWCore/ParameterSet"/>
<use name="Demo/Formats"/>
<!-- In CMSSW this physics package brings TFileService with it. -->
<use name="PhysicsTools/PatAlgos"/>
<flags EDM_PLUGIN="1"/>
<export>
  <lib name="1"/>
</export>
