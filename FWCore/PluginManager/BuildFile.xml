<use name="FWCore/Table"/>
<use name="FWCore/Utilities"/>
<lib name="dl"/>
<!-- Start-up code: a quicker first build is worth more than the last of its speed. -->
<flags CXXFLAGS="-O1"/>
<flags SEPTUM_UNITY="1"/>
<export>
  <lib name="1"/>
</export>
