<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.fermata</groupId>
    <artifactId>fermata-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>fermata-benchmarks</artifactId>
  <name>Fermata benchmarks</name>
  <description>The measurements behind docs/performance.md</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.source.skip>true</maven.source.skip>
    <maven.compiler.release>21</maven.compiler.release>
    <!-- No processor claims all of JMH's annotations. Vert.x's classes name annotations that it doesn't ship. -->
    <javac.lint>all,-processing,-classfile</javac.lint>
    <!-- JMH fills fields itself, and writes code of its own. -->
    <error-prone.extra>-Xep:NullAway:OFF -XepExcludedPaths:.*/jmh_generated/.*</error-prone.extra>
    <jmh.version>1.37</jmh.version>
    <bench.parts>micro,footprint,echo,tls,growth,cores,fanout,handlers,simulation,build</bench.parts>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.fermata</groupId>
      <artifactId>fermata-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.fermata</groupId>
      <artifactId>fermata-test</artifactId>
    </dependency>
    <!-- Only here to make Maven build the processor first. Other projects don't need it. -->
    <dependency>
      <groupId>dev.fermata</groupId>
      <artifactId>fermata-processor</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.fermata</groupId>
      <artifactId>fermata-demo-service</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.fermata</groupId>
      <artifactId>fermata-reactor</artifactId>
    </dependency>
    <dependency>
      <groupId>io.projectreactor</groupId>
      <artifactId>reactor-core</artifactId>
      <version>${reactor.version}</version>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-handler</artifactId>
      <version>${netty.version}</version>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>dev.fermata</groupId>
              <artifactId>fermata-processor</artifactId>
              <version>${project.version}</version>
            </path>
            <path>
              <groupId>org.openjdk.jmh</groupId>
              <artifactId>jmh-generator-annprocess</artifactId>
              <version>${jmh.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>bench-paths</id>
            <phase>compile</phase>
            <goals>
              <goal>properties</goal>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <outputProperty>bench.dependencies</outputProperty>
              <!-- These bring context carriers, which only the service's benchmark may pay for. -->
              <excludeArtifactIds>fermata-context,fermata-vertx</excludeArtifactIds>
              <silent>true</silent>
            </configuration>
          </execution>
          <execution>
            <id>service-path</id>
            <phase>compile</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <outputProperty>service.dependencies</outputProperty>
              <silent>true</silent>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <configuration>
          <skip>false</skip>
          <executable>${java.home}/bin/java</executable>
          <arguments>
            <argument>-Druntime.path=${dev.fermata:fermata-runtime:jar}${path.separator}${dev.fermata:fermata-annotations:jar}</argument>
            <argument>-Dprocessor.path=${dev.fermata:fermata-processor:jar}${path.separator}${com.palantir.javapoet:javapoet:jar}</argument>
            <argument>-Dclasses.path=${project.build.outputDirectory}</argument>
            <argument>-Dservice.path=${project.build.outputDirectory}${path.separator}${service.dependencies}</argument>
            <argument>-classpath</argument>
            <argument>${project.build.outputDirectory}${path.separator}${bench.dependencies}</argument>
            <argument>dev.fermata.bench.Benchmarks</argument>
            <argument>${project.build.directory}</argument>
            <argument>${bench.parts}</argument>
          </arguments>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
