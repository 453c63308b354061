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

  <artifactId>fermata-vertx</artifactId>
  <name>Fermata for Vert.x</name>
  <description>Awaits and returns Vert.x futures, and reads and writes its streams</description>

  <properties>
    <!-- The exports warning asks for "requires transitive org.jspecify", which would force JSpecify on users.
         No processor claims JSpecify's or JUnit's annotations. Vert.x's classes name annotations that it doesn't ship. -->
    <javac.lint>all,-exports,-processing,-classfile</javac.lint>
    <vertx4.version>4.5.27</vertx4.version>
    <!-- TaskFuture uses this package where it can be reached at run time, and does without it elsewhere. -->
    <vertx.futures>--add-exports=io.vertx.core/io.vertx.core.impl.future=dev.fermata.vertx</vertx.futures>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.fermata</groupId>
      <artifactId>fermata-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.fermata</groupId>
      <artifactId>fermata-netty</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.fermata</groupId>
      <artifactId>fermata-context</artifactId>
    </dependency>
    <dependency>
      <groupId>io.vertx</groupId>
      <artifactId>vertx-core</artifactId>
      <version>${vertx.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.vertx</groupId>
      <artifactId>vertx-web</artifactId>
      <version>${vertx.version}</version>
      <scope>provided</scope>
    </dependency>
    <!-- Only here to make Maven build the processor first. Other projects don't need it. -->
    <dependency>
      <groupId>dev.fermata</groupId>
      <artifactId>fermata-processor</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>${vertx.futures}</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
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
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <!-- One jar serves both major versions, so the same classes run again with the older one. -->
          <execution>
            <id>vertx-4</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <reportNameSuffix>vertx-4</reportNameSuffix>
              <classpathDependencyExcludes>
                <exclude>io.vertx:*</exclude>
                <exclude>io.netty:*</exclude>
                <exclude>com.fasterxml.jackson.core:*</exclude>
              </classpathDependencyExcludes>
              <additionalClasspathDependencies>
                <dependency>
                  <groupId>io.vertx</groupId>
                  <artifactId>vertx-web</artifactId>
                  <version>${vertx4.version}</version>
                </dependency>
              </additionalClasspathDependencies>
              <systemPropertyVariables>
                <vertx.major>4</vertx.major>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <configuration>
          <additionalOptions>${vertx.futures}</additionalOptions>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
