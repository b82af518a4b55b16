<export>
  <lib name="1"/>
</export>
