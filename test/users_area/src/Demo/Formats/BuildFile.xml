<!-- In CMSSW this physics package brings DataFormats/Common with it. -->
<use name="DataFormats/Candidate"/>
<use name="rootrflx"/>
<export>
  <lib name="1"/>
</export>
