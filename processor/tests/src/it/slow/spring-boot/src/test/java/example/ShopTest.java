package example;

import static com.google.common.truth.Truth.assertThat;

import example.support.Project;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;

final class ShopTest {
    @Test
    void servesARequestThroughBothKindsOfAsync() throws Exception {
        try (var shop = SpringApplication.run(Shop.class, "--server.address=127.0.0.1", "--server.port=0")) {
            String port = shop.getEnvironment().getProperty("local.server.port");
            HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/order?item=tea"))
                    .timeout(Duration.ofMinutes(1))
                    .build();

            String body = HttpClient.newHttpClient()
                    .send(request, HttpResponse.BodyHandlers.ofString())
                    .body();

            assertThat(body).matches("tea mailed on task-\\d+, served on fermata-shared-loop");
        }
    }

    @Test
    void springsOwnAsyncMethodIsNotRewritten() throws IOException {
        assertThat(new Project(Path.of("target")).files("generated-async-sources"))
                .containsExactly("example/Shop.java");
    }
}
