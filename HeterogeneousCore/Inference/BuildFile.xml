<iftool name="onnxruntime">
  <use name="FWCore/Columns"/>
  <use name="FWCore/Utilities"/>
  <use name="onnxruntime"/>
  <flags SEPTUM_UNITY="1"/>
  <!-- Where a wheel has its copy of ONNX Runtime. -->
  <flags LDFLAGS="-Wl,-rpath,$ORIGIN/onnxruntime"/>
  <export>
    <lib name="1"/>
  </export>
</iftool>
