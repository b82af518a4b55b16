<bin file="firstCalls.cc" name="firstCalls">
  <use name="HeterogeneousCore/ROCmUtilities"/>
  <use name="HeterogeneousTest/ROCmOpaque"/>
</bin>
