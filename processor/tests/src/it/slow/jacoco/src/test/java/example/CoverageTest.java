package example;

import static com.google.common.truth.Truth.assertThat;

import example.support.Fermata;
import example.support.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class CoverageTest {
    private static final String SOURCE = """
            import static dev.fermata.Asyncio.*;
            class Counter {
                @dev.fermata.annotations.Async
                dev.fermata.Coroutine<String> count(int limit) {
                    String text = "";
                    for (int i = 0; i < limit; i++) {
                        await(sleep(0));
                        text += i;
                    }
                    if (limit < 0) {
                        await(sleep(1));
                        text = "negative";
                    }
                    return result(text);
                }
            }
            """;

    private static final String SHAPES = """
            import static dev.fermata.Asyncio.*;
            import dev.fermata.*;
            import dev.fermata.annotations.Async;
            import java.util.concurrent.CompletableFuture;
            class Shapes {
                @Async Coroutine<Integer> ready() {
                    int first = await(result(1));
                    return result(first + await(result(2)));
                }
                @Async Coroutine<Integer> stage(CompletableFuture<Integer> stage) {
                    return result(await(stage) + 1);
                }
                @Async Coroutine<Integer> sleeps(boolean twice) {
                    await(sleep(0));
                    if (twice) {
                        await(sleep(0.001));
                    }
                    return result(1);
                }
                @Async AsyncIterator<Integer> emits(int count) {
                    for (int i = 1; i <= count; i++) {
                        emit(i);
                    }
                    return end();
                }
                @Async Coroutine<Integer> each(AsyncIterator<Integer> numbers) {
                    int sum = 0;
                    for (int number : awaitEach(numbers)) {
                        sum += number;
                    }
                    return result(sum);
                }
                @Async Coroutine<Integer> resource(AsyncCloseable connection) {
                    try (AsyncCloseable held = connection) {
                        return result(await(ready()));
                    }
                }
                @Async Coroutine<Integer> timeout() {
                    try (Timeout deadline = Timeout.after(600.0)) {
                        return result(await(ready()));
                    }
                }
                @Async Coroutine<Integer> timeoutThenMore() {
                    int sum = 0;
                    try (Timeout deadline = Timeout.after(600.0)) {
                        sum += await(ready());
                    }
                    return result(sum + await(ready()));
                }
            }
            """;

    private static final String SHAPES_TEST = """
            import static dev.fermata.Asyncio.*;
            class ShapesTest {
                @org.junit.jupiter.api.Test void takesEveryBranchOfTheSource() {
                    Shapes shapes = new Shapes();
                    assert run(shapes.ready()) == 3;
                    assert run(shapes.stage(java.util.concurrent.CompletableFuture.completedFuture(1))) == 2;
                    assert run(shapes.sleeps(true)) + run(shapes.sleeps(false)) == 2;
                    assert run(shapes.each(shapes.emits(3))) == 6;
                    assert run(shapes.resource(failure -> done())) == 3;
                    assert run(shapes.timeout()) == 3;
                    assert run(shapes.timeoutThenMore()) == 6;
                }
            }
            """;

    private static String plain;
    private static String switched;

    @BeforeAll
    static void measureWithoutAndWithTheManualsSwitch(@TempDir Path folder) throws IOException {
        Project project = Project.likeThisOne(folder)
                .write("src/main/java/Counter.java", SOURCE)
                .write("src/main/java/Shapes.java", SHAPES)
                .write("src/test/java/ShapesTest.java", SHAPES_TEST)
                .write("src/test/java/CounterTest.java", """
                        class CounterTest {
                            @org.junit.jupiter.api.Test void counts() {
                                assert dev.fermata.Asyncio.run(new Counter().count(2)).equals("01");
                            }
                        }
                        """);
        plain = report(project);

        String surefire = Fermata.snippet("docs/start.md", "fermata.alwaysSuspend");
        project.write("pom.xml", Files.readString(Path.of("pom.xml")).replace("</plugins>", surefire + "</plugins>"));
        Files.delete(folder.resolve("target/jacoco.exec"));
        switched = report(project);
    }

    @Test
    void theLinesThatRanAreCoveredAndTheOthersMissed() {
        String report = partOn("Counter.java", plain);

        assertThat(lines(report, "mi=\"0\"")).containsAtLeast(4, 5, 6, 7, 8, 14);
        assertThat(lines(report, "ci=\"[1-9]\\d*\"")).contains(10);
        assertThat(lines(report, "ci=\"0\"")).containsExactly(11, 12);
        assertThat(plain).doesNotContain("<method name=\"position\"");
    }

    @Test
    void awaitsThatAreAnsweredAtOnceLeaveBranchesOut() {
        assertThat(lines(partOn("Shapes.java", plain), "mb=\"[1-9]\\d*\"")).containsAtLeast(7, 8, 11);
    }

    @Test
    void theSwitchCoversEveryBranch() {
        String report = partOn("Shapes.java", switched);

        assertThat(lines(report, "mb=\"[1-9]\\d*\"")).isEmpty();
        assertThat(lines(report, "cb=\"[1-9]\\d*\"")).containsAtLeast(7, 8, 11, 14, 16, 22, 28, 35, 40);
        assertThat(report).contains("type=\"BRANCH\" missed=\"0\"");
    }

    private static String partOn(String file, String report) {
        int start = report.indexOf("<sourcefile name=\"" + file);
        return report.substring(start, report.indexOf("</sourcefile>", start));
    }

    private static String report(Project project) throws IOException {
        project.mvn("verify", "jacoco:report").output();
        return Files.readString(project.folder().resolve("target/site/jacoco/jacoco.xml"));
    }

    /** The numbers of the lines with these counts of missed or covered instructions (mi, ci) or branches (mb, cb). */
    private static List<Integer> lines(String report, String counts) {
        return Pattern.compile("<line nr=\"(\\d+)\"[^>]* " + counts)
                .matcher(report)
                .results()
                .map(line -> Integer.valueOf(line.group(1)))
                .toList();
    }
}
