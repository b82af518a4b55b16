<use name="catch2"/>
<bin name="testAnalysis" file="testAnalysis.cc"/>
<iftool name="rocm">
  <bin name="testAnalysisInKernels" file="testAnalysisInKernels.hip.cc">
    <use name="HeterogeneousCore/ROCmUtilities"/>
  </bin>
</iftool>
