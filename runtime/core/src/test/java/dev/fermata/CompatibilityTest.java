package dev.fermata;

import static com.google.common.truth.Truth.assertThat;

import dev.fermata.internal.engine.Frame;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What was written or compiled against a release must go on working. */
final class CompatibilityTest {
    private static final Path RELEASED = Path.of("src/test/resources/released");
    private static final Path CLASSES = Path.of("target/classes");

    @Test
    void classesCompiledByTheFirstReleaseRun() throws Exception {
        assertThat(toldBy("0.1.0"))
                .isEqualTo("[a, b, stopped, 2, 7, [], 3local, text, found, 4,"
                        + " Released.all(Released.java:91), Released.later(Released.java:22)]");
    }

    @Test
    void classesCompiledByTheSecondReleaseRun() throws Exception {
        assertThat(toldBy("0.2.0"))
                .isEqualTo("[rest, delegated, opened, pending, body, a, b, stopped, 2, 7, [], 3local, text, found, 4,"
                        + " Released.all(Released.java:153), Released.later(Released.java:22)]");
    }

    private String toldBy(String release) throws Exception {
        URL[] jar = {RELEASED.resolve(release).resolve("classes.jar").toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(jar, getClass().getClassLoader())) {
            var program =
                    (Callable<?>) loader.loadClass("Released").getConstructor().newInstance();
            return program.call().toString();
        }
    }

    /** A line that is added to the list is a promise. None may leave it. */
    @Test
    void theSurfaceIsTheListedOne() throws Exception {
        List<String> surface = new ArrayList<>();
        for (String name : exportedClassNames()) {
            Class<?> type = Class.forName(name);
            if (isVisible(type.getModifiers())) {
                // Newer JDKs say here which types are sealed.
                surface.add(type.toGenericString().replaceAll("(non-)?sealed ", ""));
                Stream.<Executable[]>of(type.getDeclaredConstructors(), type.getDeclaredMethods())
                        .flatMap(Stream::of)
                        .filter(member -> isVisible(member.getModifiers()) && !member.isSynthetic())
                        .filter(member -> !isTheEngines(member))
                        .map(Executable::toGenericString)
                        .forEach(surface::add);
                Stream.of(type.getDeclaredFields())
                        .filter(field -> isVisible(field.getModifiers()))
                        .map(Field::toGenericString)
                        .forEach(surface::add);
            }
        }

        List<String> actual = surface.stream()
                .map(line -> line.replaceAll("java\\.(\\w+\\.)+", ""))
                .toList();
        Path list = RELEASED.resolve("surface.txt");
        if (Boolean.getBoolean("refresh")) {
            // Only adds, so a member that has gone still fails the test.
            Files.write(
                    list,
                    Stream.concat(Files.readAllLines(list).stream(), actual.stream())
                            .distinct()
                            .sorted()
                            .toList());
        }
        assertThat(actual).containsExactlyElementsIn(Files.readAllLines(list));
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    /** Whether it only overrides a hook of the engine's. */
    private static boolean isTheEngines(Executable member) {
        return Stream.of(Frame.class.getDeclaredMethods())
                .anyMatch(
                        hook -> hook.getName().equals(member.getName()) && Modifier.isProtected(member.getModifiers()));
    }

    private static List<String> exportedClassNames() throws IOException {
        try (Stream<Path> files = Files.walk(CLASSES.resolve("dev"))) {
            return files.filter(Files::isRegularFile)
                    .map(file -> CLASSES.relativize(file)
                            .toString()
                            .replace(".class", "")
                            .replaceAll("[/\\\\]", "."))
                    .filter(name -> !name.matches("dev\\.fermata\\.internal\\.\\w+\\..*"))
                    .toList();
        }
    }
}
