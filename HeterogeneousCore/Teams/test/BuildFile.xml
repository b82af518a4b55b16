<bin name="testTeams" file="testTeams.hip.cc">
  <use name="catch2"/>
</bin>
<test name="testTeamsWithWarpsOf64" command="SEPTUM_CPU_WARP_SIZE=64 testTeams"/>
