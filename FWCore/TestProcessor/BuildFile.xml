<use name="FWCore/Framework"/>
<use name="FWCore/Planner"/>
<use name="FWCore/PythonParameterSet"/>
<use name="FWCore/Scheduler"/>
<export>
  <lib name="1"/>
</export>
