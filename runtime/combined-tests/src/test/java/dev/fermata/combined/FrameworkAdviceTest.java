package dev.fermata.combined;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What the processor says of code that uses the real frameworks.
 *
 * @see "Semantics: Mistakes show at compile time"
 */
final class FrameworkAdviceTest {
    private static final String HEADER = """
            import static dev.fermata.Asyncio.*;
            import static dev.fermata.mutiny.MutinyAsync.*;
            import static dev.fermata.reactor.ReactorAsync.*;
            import dev.fermata.*;
            import dev.fermata.annotations.Async;
            import io.smallrye.mutiny.*;
            import io.vertx.core.Future;
            import java.util.concurrent.CompletableFuture;
            import reactor.core.publisher.*;
            public class Demo {
            @Async static Coroutine<Integer> twice(int x) { await(sleep(0.001)); return result(2 * x); }
            """;
    private static final Pattern BUILDER = Pattern.compile("make the lambda return (.*), where");
    private static final Pattern METHOD = Pattern.compile("an @Async method that returns ([\\w.]+),");
    private static final Pattern OPERATOR = Pattern.compile("Use (\\w+), and");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    Mono.just(1) | flatMap | Mono.just(%s) | block()
                    Mono.just(1) | map | %s | block()
                    Flux.just(1) | concatMap | Mono.just(%s) | blockLast()
                    Flux.just(1) | map | %s | blockLast()
                    Uni.createFrom().item(1) | chain | Uni.createFrom().item(%s) | await().indefinitely()
                    Uni.createFrom().item(1) | map | %s | await().indefinitely()
                    Multi.createFrom().item(1) | map | %s | toUni().await().indefinitely()
                    Future.succeededFuture(1) | compose | Future.succeededFuture(%s) | await()
                    Future.succeededFuture(1) | map | %s | await()
                    CompletableFuture.completedFuture(1) | thenCompose | CompletableFuture.completedFuture(%s) | join()
                    CompletableFuture.completedFuture(1) | thenApply | %s | join()
                    """)
    void theFormForAnAwaitInALambdaCompilesAndRuns(String source, String operator, String body, String end)
            throws Exception {
        String probe = "public static Object probe() { return " + source + ".%s(x -> %s)." + end + "; }\n";
        String awaiting = "await(twice(x))";
        List<String> errors = compile(probe.formatted(operator, body.formatted(awaiting))).stream()
                .map(error -> error.getMessage(Locale.ROOT))
                .toList();
        assertThat(errors).hasSize(1);

        Matcher replacement = OPERATOR.matcher(errors.get(0));
        String advised = replacement.find() ? replacement.group(1) : operator;
        Matcher builder = BUILDER.matcher(errors.get(0));
        Matcher method = METHOD.matcher(errors.get(0));
        String fixed;
        if (builder.find()) {
            fixed = probe.formatted(advised, builder.group(1).replace("...", awaiting));
        } else {
            assertThat(errors.get(0)).containsMatch(METHOD);
            String type = method.results().findFirst().orElseThrow().group(1);
            String ending = type.endsWith("Publisher")
                    ? "emit(%s); return endFlow();"
                    : "return CompletableFuture.completedFuture(%s);";
            fixed = probe.formatted(advised, "moved(x)")
                    + "@Async static %s<Integer> moved(int x) { %s }".formatted(type, ending.formatted(awaiting));
        }
        assertThat(compile(fixed)).isEmpty();
        try (var loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            assertThat(loader.loadClass("Demo").getMethod("probe").invoke(null)).isEqualTo(2);
        }
    }

    @Test
    void workThatAnOperatorMakesAndNothingRuns() throws IOException {
        assertWarnsAsMarked("""
                @Async static Mono<String> save(int x) { return Mono.just(""); }
                @Async static Uni<String> store(int x) { return Uni.createFrom().item(""); }
                Object chains(Flux<Integer> flux, Uni<Integer> uni, Multi<Integer> multi, Future<Integer> future) {
                  flux.map(Demo::twice).subscribe(); // warning
                  flux.map(Demo::save).then().block(); // warning
                  flux.flatMap(x -> flux.map(Demo::twice)).blockLast(); // warning
                  uni.onItem().transform(x -> twice(x)).subscribe().with(x -> {}); // warning
                  uni.map(Demo::store).replaceWithVoid().await().indefinitely(); // warning
                  multi.map(Demo::twice).collect().asList().await().indefinitely(); // warning
                  future.map(x -> twice(x)); // warning
                  flux.map(Demo::twice).flatMap(work -> mono(() -> work)).subscribe();
                  flux.map(Demo::save).flatMap(java.util.function.Function.identity()).subscribe();
                  flux.flatMap(Demo::save).subscribe();
                  flux.map(Demo::save).as(Flux::merge).subscribe();
                  flux.map(Demo::save).blockLast().subscribe();
                  uni.chain(Demo::store).subscribe().with(x -> {});
                  Flux.merge(flux.map(Demo::save)).subscribe();
                  return flux.map(Demo::save);
                }
                Mono<Object> widened(Mono<Integer> mono) {
                  return mono.map(Demo::twice); // warning
                }
                @Async Mono<Void> inAsyncCode(Flux<Integer> flux, boolean flag) {
                  await(flux.map(x -> Mono.delay(java.time.Duration.ZERO)).then()); // warning
                  createTask(async(() -> Uni.createFrom().item(1))); // warning
                  createTask(async(() -> flux.take(1))); // warning
                  createTask(async(() -> Future.succeededFuture(1)));
                  Mono<String> chosen = Mono.empty();
                  if (flag) chosen = save(1); else chosen = save(2);
                  return chosen.then();
                }
                """);
    }

    @Test
    void eachFrameworksFailureInsideATry() throws IOException {
        assertWarnsAsMarked("""
                @Async Mono<String> reactor(int kind) {
                  try {
                    if (kind == 0) return Mono.error(new IllegalStateException()); // warning
                    if (kind == 1) return Mono.error(IllegalStateException::new); // warning
                    if (kind == 2) return Mono.error(() -> new IllegalStateException()); // warning
                    return Mono.error(new java.io.IOException());
                  } catch (RuntimeException e) { return Mono.error(e); }
                }
                @Async Flux<String> stream() {
                  try { return Flux.error(new Exception()); } // warning
                  catch (Exception e) { return Flux.empty(); }
                }
                @Async Uni<String> mutiny() {
                  try { return Uni.createFrom().failure(new Exception()); } // warning
                  catch (Exception e) { return null; }
                }
                @Async Future<String> vertx() {
                  try { return Future.failedFuture("no"); } // warning
                  catch (Exception e) { return null; }
                }
                """);
    }

    private void assertWarnsAsMarked(String members) throws IOException {
        List<String> lines = (HEADER + members).lines().toList();
        List<String> marked = IntStream.range(0, lines.size())
                .filter(index -> lines.get(index).endsWith("// warning"))
                .mapToObj(index -> "WARNING " + lines.get(index))
                .toList();
        assertThat(compile(members).stream()
                        .map(said -> said.getKind() + " " + lines.get((int) said.getLineNumber() - 1))
                        .toList())
                .containsExactlyElementsIn(marked);
    }

    private List<Diagnostic<? extends JavaFileObject>> compile(String members) throws IOException {
        Path source = Files.writeString(folder.resolve("Demo.java"), HEADER + members + "}\n");
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> said = new DiagnosticCollector<>();
        try (StandardJavaFileManager files = javac.getStandardFileManager(said, Locale.ROOT, null)) {
            List<String> options =
                    List.of("-d", folder.toString(), "-processorpath", System.getProperty("java.class.path"));
            javac.getTask(null, files, said, options, null, files.getJavaFileObjects(source))
                    .call();
        }
        return said.getDiagnostics();
    }
}
