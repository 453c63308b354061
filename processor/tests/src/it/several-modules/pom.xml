<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>example</groupId>
    <artifactId>parent</artifactId>
    <version>1</version>
    <relativePath/>
  </parent>

  <artifactId>several-modules</artifactId>
  <description>Modules that await and override another's compiled methods</description>

  <packaging>pom</packaging>

  <modules>
    <module>library</module>
    <module>caller</module>
    <module>subclass</module>
  </modules>
</project>
