package dev.fermata.combined;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Makes each change of the API show in a review. {@code -Drefresh} writes the snapshot anew. */
final class PublicApiTest {
    private static final Path SNAPSHOT = Path.of("src/test/resources/public-api.txt");

    private static final List<String> MODULES = List.of(
            "../../annotations",
            "../core",
            "../test-kit",
            "../reactor",
            "../mutiny",
            "../vertx",
            "../netty",
            "../grpc",
            "../guava",
            "../rxjava");

    @Test
    void theApiOfAllArtifactsIsThatOfTheSnapshot() throws Exception {
        List<String> api = new ArrayList<>();
        for (String name : classNames()) {
            Class<?> type = Class.forName(name, false, getClass().getClassLoader());
            if (isVisible(type)) {
                // Newer JDKs say here which types are sealed.
                api.add(withoutPackages(type.toGenericString().replaceAll("(non-)?sealed ", ""), "java"));
                membersOf(type).map(member -> "    " + member).sorted().forEach(api::add);
            }
        }
        if (Boolean.getBoolean("refresh")) {
            Files.write(SNAPSHOT, api);
        }
        assertThat(String.join("\n", api)).isEqualTo(String.join("\n", Files.readAllLines(SNAPSHOT)));
    }

    private static Stream<String> membersOf(Class<?> type) {
        Stream<String> code = Stream.<Executable[]>of(type.getDeclaredConstructors(), type.getDeclaredMethods())
                .flatMap(Stream::of)
                .filter(member -> isVisible(member.getModifiers()) && !member.isSynthetic())
                .map(Executable::toGenericString);
        Stream<String> fields = Stream.of(type.getDeclaredFields())
                .filter(field -> isVisible(field.getModifiers()))
                .map(Field::toGenericString);
        return Stream.concat(code, fields)
                .map(member ->
                        withoutPackages(member.replace(type.getName() + ".", ""), "java|com|dev|io|org|reactor"));
    }

    private static String withoutPackages(String signature, String roots) {
        return signature.replaceAll("\\b(" + roots + ")\\.([a-z]\\w*\\.)+", "");
    }

    private static boolean isVisible(Class<?> type) {
        return type == null || (isVisible(type.getModifiers()) && isVisible(type.getEnclosingClass()));
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static List<String> classNames() throws IOException {
        List<String> names = new ArrayList<>();
        for (String module : MODULES) {
            Path classes = Path.of(module, "target/classes");
            try (Stream<Path> files = Files.walk(classes.resolve("dev"))) {
                files.filter(Files::isRegularFile)
                        .map(file -> classes.relativize(file)
                                .toString()
                                .replace(".class", "")
                                .replaceAll("[/\\\\]", "."))
                        .filter(name -> !name.contains(".internal."))
                        .forEach(names::add);
            }
        }
        return names.stream().sorted().toList();
    }
}
