package example;

import static com.google.common.truth.Truth.assertThat;

import example.support.Command;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class ShrinkingTest {
    private static final Path JAVA = Command.JDK.resolve("bin/java");
    private static final Path TARGET = Path.of("target").toAbsolutePath();
    private static final String CLASS_PATH = System.getProperty("java.class.path");
    private static final List<String> RESULTS = List.of(
            "gather [Ada/Ada, Bo/Bo]", "timeout", "item 2", "item 1", "stage", "thread", "callback", "dump true");

    @Test
    void aRelocatedAndMinimisedJarRunsAsTheOriginalDoes() throws IOException {
        Path jar = TARGET.resolve("shaded.jar");

        List<String> printed = tour(jar);

        assertThat(classesIn(jar)).contains("example/hidden/Asyncio.class");
        assertThat(classesIn(jar)).containsNoneOf("dev/fermata/Asyncio.class", "example/hidden/sync/AsyncLock.class");
        assertThat(printed).containsAtLeastElementsIn(RESULTS).inOrder();
        assertThat(String.join("\n", printed))
                .containsMatch("at example.Tour.pay\\(.*\nat example.Tour.order\\(.*\nat example.Tour.visit\\(");
        assertThat(printed)
                .isEqualTo(tour(CLASS_PATH).stream()
                        .map(line -> line.replace("dev.fermata", "example.hidden"))
                        .toList());
    }

    @Test
    void anObfuscatedJarRunsOnTheRulesThatFermataShips(@TempDir Path folder) throws IOException {
        List<String> rules = new ArrayList<>(List.of(
                "-injars " + TARGET.resolve("classes"),
                "-libraryjars " + jdkClasses(folder),
                "-keep class example.Tour { public static void main(java.lang.String[]); }",
                "-keepattributes SourceFile,LineNumberTable",
                "-keep class org.slf4j.** { *; }",
                "-allowaccessmodification -repackageclasses -dontnote"));
        for (String jar : CLASS_PATH.split(":")) {
            if (jar.matches(".*/(fermata|slf4j)-[^/]*\\.jar")) {
                rules.add("-injars " + jar + "(!**module-info.class,!META-INF/MANIFEST.MF,!META-INF/LICENSE*)");
                rules.addAll(rulesIn(Path.of(jar)));
            }
        }
        rules.add("-outjars small.jar");
        Files.write(folder.resolve("rules.pro"), rules);
        Command.run(folder, JAVA, "-XX:TieredStopAtLevel=1", "-cp", CLASS_PATH, "proguard.ProGuard", "@rules.pro")
                .output();
        Path jar = folder.resolve("small.jar");

        List<String> printed = tour(jar);

        assertThat(classesIn(jar))
                .containsNoneOf("dev/fermata/Coroutine.class", "dev/fermata/internal/engine/Fiber.class");
        assertThat(printed.stream().filter(line -> !line.startsWith("at ")).toList())
                .isEqualTo(RESULTS);
        assertThat(String.join("\n", printed))
                .containsMatch("\\.order\\(Tour.java:\\d+\\)\nat .*\\.visit\\(Tour.java:\\d+\\)");
        assertThat(String.join("\n", printed)).doesNotContain("dev.fermata.internal");
    }

    private static List<String> tour(Object classPath) throws IOException {
        return Command.run(TARGET, JAVA, "-Dfermata.jmx=true", "-cp", classPath, "example.Tour")
                .output()
                .lines()
                .toList();
    }

    private static List<String> classesIn(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream().map(ZipEntry::getName).toList();
        }
    }

    private static List<String> rulesIn(Path jar) throws IOException {
        List<String> rules = new ArrayList<>();
        try (FileSystem zip = FileSystems.newFileSystem(jar)) {
            for (String name : classesIn(jar)) {
                if (name.matches("META-INF/proguard/.*\\.pro")) {
                    rules.add(Files.readString(zip.getPath(name)));
                }
            }
        }
        return rules;
    }

    /** Not every JDK has the jmods that ProGuard would read. */
    private static Path jdkClasses(Path folder) throws IOException {
        Path jar = folder.resolve("jdk.jar");
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
            out.setLevel(Deflater.NO_COMPRESSION);
            for (String module : List.of("java.base", "java.logging", "java.management", "jdk.jfr")) {
                Path root = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("modules", module);
                try (Stream<Path> files = Files.walk(root)) {
                    for (Path file : files.toList()) {
                        String name = root.relativize(file).toString();
                        if (name.matches("(java|javax|jdk/jfr|jdk/internal/event)/.*\\.class")) {
                            out.putNextEntry(new ZipEntry(name));
                            out.write(Files.readAllBytes(file));
                        }
                    }
                }
            }
        }
        return jar;
    }
}
