<iftool name="root">
  <bin name="septumMergeRoot" file="*.cc">
    <flags SEPTUM_NOT_FOR_RUN="1"/>
    <use name="FWCore/CommandLine"/>
    <flags SEPTUM_UNITY="1"/>
  </bin>
</iftool>
