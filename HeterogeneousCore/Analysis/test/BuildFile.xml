<use name="catch2"/>
<bin name="testAnalysis" file="testAnalysis.cc"/>
<test name="testAnalysisChecked" command="SEPTUM_CPU_CHECK=1 testAnalysis '[checking]'"/>
<iftool name="rocm">
  <bin name="testAnalysisInKernels" file="testAnalysisInKernels.hip.cc">
    <use name="HeterogeneousCore/ROCmUtilities"/>
  </bin>
</iftool>
