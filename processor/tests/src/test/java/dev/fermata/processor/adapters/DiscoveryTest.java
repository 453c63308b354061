package dev.fermata.processor.adapters;

import static com.google.common.truth.Truth.assertThat;
import static java.io.File.pathSeparator;

import dev.fermata.Asyncio;
import dev.fermata.annotations.Async;
import dev.fermata.processor.AsyncProcessor;
import dev.fermata.processor.ClaimingProcessor;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Where the processor finds adapters.
 *
 * @see "Semantics: Mistakes show at compile time"
 * @see "Semantics: Any type can have an adapter"
 */
final class DiscoveryTest {
    private static final String INDEX = "META-INF/fermata/returns/java.util.function.Supplier";
    private static final String ADAPTER = """
            package lib;
            import dev.fermata.*;
            import dev.fermata.annotations.*;
            import java.util.function.Supplier;
            public class Suppliers {
              @AwaitAdapter(via = "from") public static <T> T await(Supplier<T> supplier) { throw new Error(); }
              public static <T> Coroutine<T> from(Supplier<T> supplier) { return Asyncio.result(supplier.get()); }
              @ReturnAdapter(via = "from") public static <T> Supplier<T> supplier(Coroutine<T> body) { return () -> Asyncio.run(body); }
            }
            """;
    private static final String USER = """
            package app;
            import java.util.function.Supplier;
            public class User {
              @dev.fermata.annotations.Async public static Supplier<String> greet() { return () -> "hello"; }
            }
            """;

    @TempDir
    Path folder;

    private String runtime;

    @BeforeEach
    void writeSources() throws Exception {
        runtime = locationOf(Asyncio.class) + pathSeparator + locationOf(Async.class);
        write("src/lib/lib/Suppliers.java", ADAPTER);
        write("src/app/app/User.java", USER);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void inTheSameCompilationInEitherOrder(boolean adapterFirst) throws Exception {
        Path adapter = folder.resolve("src/lib/lib/Suppliers.java");
        Path user = folder.resolve("src/app/app/User.java");

        assertThat(javac("app", "-cp", runtime, adapterFirst ? adapter : user, adapterFirst ? user : adapter))
                .isEmpty();

        assertGreets("app");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lib", "the lib.jar"})
    void onTheClassPath(String library) throws Exception {
        buildLibrary("-cp");

        assertThat(Files.readString(folder.resolve("lib/" + INDEX))).isEqualTo("lib.Suppliers\n");
        assertThat(build("app", "-cp", path(library))).isEmpty();
        assertGreets("app", library);
    }

    @Test
    void theSameAdapterTwiceIsOne() throws Exception {
        buildLibrary("-cp");

        assertThat(build("app", "-cp", path("lib", "the lib.jar"), sourcesOf("lib")))
                .isEmpty();
        assertGreets("app");
    }

    @Test
    void aStaleIndexIsIgnored() throws Exception {
        buildLibrary("-cp");
        write("stale/" + INDEX, "gone.Adapter\njava.lang.String\n\nnot a name\n");

        assertThat(build("app", "-cp", path("stale"))).contains("An @Async method must return");
        assertThat(build("app", "-cp", path("stale", "lib"))).isEmpty();
    }

    @Test
    void aJarThatIsBuiltAgainIsReadAgain() throws Exception {
        buildLibrary("-cp");
        assertThat(build("app", "-cp", path("the lib.jar"))).isEmpty();
        Files.delete(folder.resolve("src/lib/lib/Suppliers.java"));
        Files.delete(folder.resolve("lib/lib/Suppliers.class"));
        write("src/lib/lib/Renamed.java", ADAPTER.replace("Suppliers", "Renamed"));
        buildLibrary("-cp");

        assertThat(build("app", "-cp", path("the lib.jar"))).isEmpty();
        assertGreets("app", "the lib.jar");
    }

    @Test
    void anAwaitIsCheckedInAFileThatNamesNothingOfFermatas() throws Exception {
        buildLibrary("-cp");
        write("src/app/app/User.java", "package app; class User { Object value = lib.Suppliers.await(() -> 1); }");

        assertThat(build("app", "-cp", path("lib"))).contains("await is only allowed in async code");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lib", "the lib.jar"})
    void onTheModulePathIfTheModuleIsRead(String library) throws Exception {
        write("src/lib/module-info.java", "module lib { requires transitive dev.fermata; exports lib; }");
        buildLibrary("-p");

        write("src/app/module-info.java", "module app { requires dev.fermata; }");
        assertThat(build("app", "-p", path(library), "--add-modules", "lib")).contains("must require the module");

        write("src/app/module-info.java", "module app { requires lib; }");
        assertThat(build("app", "-p", path(library))).isEmpty();
        assertGreets("app", library);
    }

    @Test
    void inSeveralModulesThatAreCompiledTogether() throws Exception {
        write("src/lib/module-info.java", "module lib { requires transitive dev.fermata; exports lib; }");
        write("src/app/module-info.java", "module app { requires lib; }");
        write("src/other/module-info.java", "module other { requires dev.fermata; }");
        write("src/other/other/Suppliers.java", ADAPTER.replace("package lib", "package other"));

        assertThat(javac("all", "-p", runtime, "--module-source-path", folder.resolve("src"), "-m", "app,lib,other"))
                .isEmpty();

        assertThat(Files.readString(folder.resolve("all/lib/" + INDEX))).isEqualTo("lib.Suppliers\n");
        assertThat(Files.readString(folder.resolve("all/other/" + INDEX))).isEqualTo("other.Suppliers\n");
        assertGreets("all/app", "all/lib");
    }

    @Test
    void anAdapterThatIsNotExportedIsRefused() throws Exception {
        write("src/lib/module-info.java", "module lib { requires transitive dev.fermata; }");
        write("src/app/module-info.java", "module app { requires lib; }");
        buildLibrary("-p");

        assertThat(build("app", "-p", path("lib"))).contains("export its package");
    }

    @Test
    void anAwaitThatIsInheritedFromAHiddenClassIsRefused() throws Exception {
        write(
                "src/lib/lib/Suppliers.java",
                ADAPTER.replace("public class", "class").replaceAll("@ReturnAdapter.*", ""));
        write("src/lib/lib/Front.java", "package lib; public class Front extends Suppliers {}");
        write("src/app/app/User.java", """
                package app;
                class User { Object work = dev.fermata.Asyncio.async(() -> lib.Front.await(() -> 1)); }
                """);
        buildLibrary("-cp");

        assertThat(build("app", "-cp", path("lib"))).contains("Make it public");
    }

    private void buildLibrary(String pathOption) throws IOException {
        assertThat(build("lib", pathOption, runtime)).isEmpty();
        assertThat(tool("jar", "--create", "--file", folder.resolve("the lib.jar"), "-C", folder.resolve("lib"), "."))
                .isEmpty();
    }

    private String build(String name, Object... options) throws IOException {
        return javac(name, List.of(options), sourcesOf(name));
    }

    private List<Path> sourcesOf(String name) throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve("src/" + name))) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    private String javac(String output, Object... options) {
        String processors = AsyncProcessor.class.getName() + "," + ClaimingProcessor.class.getName();
        List<Object> processing =
                List.of("-processorpath", System.getProperty("java.class.path"), "-processor", processors);
        return tool("javac", processing, "-d", folder.resolve(output), List.of(options));
    }

    /** What the tool prints. */
    private static String tool(String name, Object... arguments) {
        StringWriter printed = new StringWriter();
        PrintWriter writer = new PrintWriter(printed);
        ToolProvider.findFirst(name)
                .orElseThrow()
                .run(writer, writer, words(List.of(arguments)).toArray(String[]::new));
        return printed.toString();
    }

    private static Stream<String> words(Object argument) {
        return argument instanceof List<?> list
                ? list.stream().flatMap(DiscoveryTest::words)
                : Stream.of(argument.toString());
    }

    private void assertGreets(String... entries) throws Exception {
        List<URL> urls = new ArrayList<>();
        for (String entry : entries) {
            urls.add(folder.resolve(entry).toUri().toURL());
        }
        try (URLClassLoader loader =
                new URLClassLoader(urls.toArray(URL[]::new), getClass().getClassLoader())) {
            Object greeting = loader.loadClass("app.User").getMethod("greet").invoke(null);
            assertThat(greeting.getClass().getName()).startsWith("lib.");
            assertThat(((Supplier<?>) greeting).get()).isEqualTo("hello");
        }
    }

    private String path(String... entries) {
        return Stream.of(entries)
                .map(entry -> pathSeparator + folder.resolve(entry))
                .reduce(runtime, String::concat);
    }

    private void write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }

    private static Path locationOf(Class<?> type) throws Exception {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }
}
