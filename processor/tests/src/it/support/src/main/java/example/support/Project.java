package example.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A user's project in a folder of the test's. */
public record Project(Path folder) {
    private static final Path MVN = Path.of(System.getProperty("maven.home"), "bin", "mvn");

    /** A project with the same POM as the running test's, and no sources. */
    public static Project likeThisOne(Path folder) throws IOException {
        return new Project(folder).write("pom.xml", Files.readString(Path.of("pom.xml")));
    }

    /** A project with nothing in its POM but the given text. */
    public static Project withPom(Path folder, String text) throws IOException {
        return new Project(folder).write("pom.xml", """
                <project>
                <modelVersion>4.0.0</modelVersion>
                <groupId>example</groupId>
                <artifactId>outside</artifactId>
                <version>1</version>
                %s</project>
                """.formatted(text));
    }

    public Project write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
        return this;
    }

    /** Runs Maven, on the tests' repository unless the arguments name another. */
    public Command mvn(Object... arguments) throws IOException {
        String repository = "-Dmaven.repo.local=";
        boolean hasOwn = Stream.of(arguments).anyMatch(word -> word.toString().startsWith(repository));
        return Command.run(
                folder,
                MVN,
                "--batch-mode",
                "--no-transfer-progress",
                hasOwn ? List.of() : repository + Fermata.REPOSITORY,
                List.of(arguments));
    }

    /** Runs a class that Maven has compiled. */
    public Command java(String mainClass) throws IOException {
        return Command.run(
                folder, Command.JDK.resolve("bin/java"), "-cp", "target/classes:" + Fermata.runtimePath(), mainClass);
    }

    /** The files under one of its folders, relative to that. */
    public List<String> files(String under) throws IOException {
        Path root = folder.resolve(under);
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.filter(Files::isRegularFile)
                    .map(path -> root.relativize(path).toString())
                    .sorted()
                    .toList();
        }
    }
}
