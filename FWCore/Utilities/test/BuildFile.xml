<use name="catch2"/>
<bin name="testUtilities" file="testUtilities.cc"/>
<bin name="printAllowance" file="printAllowance.cc">
  <flags NO_TESTRUN="1"/>
</bin>
