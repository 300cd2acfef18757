<?xml version="1.0" encoding="UTF-8"?>
<!-- Two hands that hold each other. Whatever is left out keeps its default. -->
<ApplicationDS>
  <ApplicationName>Two hands</ApplicationName>
  <ALPHAN>
    <network dataPort="7400">
      <localLag enabled="true">
        <maxLag>80</maxLag>
      </localLag>
    </network>
    <participants>
      <participant uid="1" ip="127.0.0.1"/>
      <participant uid="2" ip="localhost"/>
    </participants>
    <sharedObjects>
      <object uid="100" name="hand" priority="5"/>
    </sharedObjects>
  </ALPHAN>
</ApplicationDS>
