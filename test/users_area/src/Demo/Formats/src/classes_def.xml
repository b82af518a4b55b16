<lcgdict>
  <class name="demo::Particle" ClassVersion="3">
    <version ClassVersion="3" checksum="1234567890"/>
    <field name="owner_" transient="true"/>
  </class>
  <class name="demo::Jet"/>
  <class name="demo::ParticleCollection"/>
  <class name="edm::Wrapper<demo::ParticleCollection>"/>
  <class name="edm::Wrapper<std::vector<demo::Jet> >"/>
</lcgdict>
