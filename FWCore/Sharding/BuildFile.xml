<use name="FWCore/Files"/>
<use name="FWCore/Planner"/>
<use name="FWCore/PythonParameterSet"/>
<use name="FWCore/Scheduler"/>
<use name="json"/>
<flags SEPTUM_UNITY="1"/>
<export>
  <lib name="1"/>
</export>
