<lcgdict>
  <class name="demo::Jet"/>
  <class name="edm::Wrapper<std::vector<demo::Jet> >"/>
</lcgdict>
