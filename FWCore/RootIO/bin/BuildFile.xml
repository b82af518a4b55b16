<iftool name="root">
  <bin name="septumMergeRoot" file="*.cc">
    <flags SEPTUM_UNITY="1"/>
  </bin>
</iftool>
