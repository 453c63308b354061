<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.fermata</groupId>
    <artifactId>fermata-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>fermata-demo</artifactId>
  <name>Fermata demo</name>
  <description>Example programs, and the tests that need both the processor and the runtime</description>

  <properties>
    <netty.version>4.2.21.Final</netty.version>
    <maven.install.skip>true</maven.install.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.source.skip>true</maven.source.skip>
    <!-- No processor claims JUnit's annotations. -->
    <javac.testLint>all,-processing</javac.testLint>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.fermata</groupId>
      <artifactId>fermata-runtime</artifactId>
    </dependency>
    <!-- Only here to make Maven build the processor first. Other projects don't need it. -->
    <dependency>
      <groupId>dev.fermata</groupId>
      <artifactId>fermata-processor</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-transport</artifactId>
      <version>${netty.version}</version>
      <scope>test</scope>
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
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <configuration>
          <skip>false</skip>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- The benchmarks need JDK 21 and JMH, so they have their own sources and classes. -->
      <id>bench</id>
      <properties>
        <jmh.version>1.37</jmh.version>
        <bench.classes>${project.build.directory}/bench-classes</bench.classes>
        <bench.parts>micro,footprint,echo,growth,build</bench.parts>
      </properties>
      <dependencies>
        <dependency>
          <groupId>org.openjdk.jmh</groupId>
          <artifactId>jmh-core</artifactId>
          <version>${jmh.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>bench</id>
                <goals>
                  <goal>testCompile</goal>
                </goals>
                <configuration>
                  <testRelease>21</testRelease>
                  <compileSourceRoots>${project.basedir}/src/bench/java</compileSourceRoots>
                  <generatedTestSourcesDirectory>${project.build.directory}/generated-bench-sources</generatedTestSourcesDirectory>
                  <outputDirectory>${bench.classes}</outputDirectory>
                  <compilerArgs combine.children="append">
                    <arg>-Xlint:${javac.testLint}</arg>
                  </compilerArgs>
                  <annotationProcessorPaths combine.children="append">
                    <path>
                      <groupId>org.openjdk.jmh</groupId>
                      <artifactId>jmh-generator-annprocess</artifactId>
                      <version>${jmh.version}</version>
                    </path>
                  </annotationProcessorPaths>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <id>bench-paths</id>
                <phase>test-compile</phase>
                <goals>
                  <goal>properties</goal>
                  <goal>build-classpath</goal>
                </goals>
                <configuration>
                  <outputProperty>bench.dependencies</outputProperty>
                  <silent>true</silent>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <arguments>
                <argument>-Druntime.path=${dev.fermata:fermata-runtime:jar}${path.separator}${dev.fermata:fermata-annotations:jar}</argument>
                <argument>-Dprocessor.path=${dev.fermata:fermata-processor:jar}${path.separator}${com.palantir.javapoet:javapoet:jar}</argument>
                <argument>-classpath</argument>
                <argument>${bench.classes}${path.separator}${bench.dependencies}</argument>
                <argument>dev.fermata.bench.Benchmarks</argument>
                <argument>${project.build.directory}</argument>
                <argument>${bench.parts}</argument>
              </arguments>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
