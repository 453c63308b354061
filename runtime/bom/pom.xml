<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, since a project that imports it would get the parent's versions too. -->
  <groupId>dev.fermata</groupId>
  <artifactId>fermata-bom</artifactId>
  <version>0.3.0</version>
  <packaging>pom</packaging>

  <name>Fermata BOM</name>
  <description>One version for all of Fermata's artifacts</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.fermata</groupId>
        <artifactId>fermata-annotations</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.fermata</groupId>
        <artifactId>fermata-processor</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.fermata</groupId>
        <artifactId>fermata-runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.fermata</groupId>
        <artifactId>fermata-test</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.fermata</groupId>
        <artifactId>fermata-netty</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.fermata</groupId>
        <artifactId>fermata-reactor</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.fermata</groupId>
        <artifactId>fermata-vertx</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.fermata</groupId>
        <artifactId>fermata-mutiny</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.fermata</groupId>
        <artifactId>fermata-context</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.fermata</groupId>
        <artifactId>fermata-grpc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.fermata</groupId>
        <artifactId>fermata-guava</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.fermata</groupId>
        <artifactId>fermata-rxjava</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <!-- So that exec:java works from the root. -->
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <configuration>
          <mainClass>none</mainClass>
          <executable>java</executable>
          <skip>true</skip>
        </configuration>
      </plugin>
      <plugin>
        <!-- And spotless:apply. -->
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
