<use name="FWCore/ParameterSet"/>
<use name="catch2"/>
<bin name="testParameterSet" file="testParameterSet.cc testValidation.cc"/>
