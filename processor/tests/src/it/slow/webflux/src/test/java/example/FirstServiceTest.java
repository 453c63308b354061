package example;

import static com.google.common.truth.Truth.assertThat;

import example.support.Command;
import example.support.Fermata;
import example.support.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.web.reactive.function.client.WebClient;

/** Builds and runs the manual's first service from nothing but its page. */
final class FirstServiceTest {
    private static final String PAGE = "docs/frameworks/spring.md";
    private static final Pattern STARTED = Pattern.compile("started on port (\\d+)");

    @Test
    @Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void answersAsThePageSays(@TempDir Path folder) throws IOException {
        new Project(folder)
                .write("pom.xml", Fermata.snippet(PAGE, "<project"))
                .write("src/main/java/example/Shop.java", Fermata.snippet(PAGE, "class Shop"))
                .mvn("package", "spring-boot:repackage")
                .output();

        String java = Command.JDK.resolve("bin/java").toString();
        Process shop = new ProcessBuilder(
                        java, "-jar", "target/shop-1.jar", "--server.address=127.0.0.1", "--server.port=0")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        try {
            String answer = WebClient.create("http://127.0.0.1:" + portOf(shop))
                    .get()
                    .uri("/price/tea")
                    .retrieve()
                    .bodyToMono(String.class)
                    .block();
            assertThat(answer).isEqualTo("tea costs 30");
        } finally {
            shop.destroyForcibly().onExit().join();
        }
    }

    private static String portOf(Process shop) {
        return shop.inputReader()
                .lines()
                .peek(System.out::println)
                .map(STARTED::matcher)
                .filter(Matcher::find)
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
