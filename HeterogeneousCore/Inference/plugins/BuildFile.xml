<iftool name="onnxruntime">
  <use name="FWCore/MessageLogger"/>
  <use name="FWCore/RuntimeTables"/>
  <flags SEPTUM_UNITY="1"/>
</iftool>
