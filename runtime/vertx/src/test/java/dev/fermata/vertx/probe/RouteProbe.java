package dev.fermata.vertx.probe;

import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.run;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.vertx.VertxAsync.await;
import static dev.fermata.vertx.VertxAsync.route;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;

/** Echoes a body through two routes and a client that all await before they read. */
public final class RouteProbe {
    private RouteProbe() {}

    public static void main(String[] args) {
        Vertx vertx = Vertx.vertx(new VertxOptions().setUseDaemonThread(true));
        Router router = Router.router(vertx);
        router.route()
                .handler(route(routing -> async(() -> {
                    await(sleepMs(20));
                    routing.next();
                })));
        router.route()
                .handler(route(routing -> async(() -> {
                    await(sleepMs(20));
                    await(routing.end(await(routing.request().body())));
                })));
        HttpClient client = vertx.createHttpClient();
        run(async(() -> {
            int port = await(vertx.createHttpServer().requestHandler(router).listen(0, "127.0.0.1"))
                    .actualPort();
            HttpClientResponse response = await(await(client.request(HttpMethod.POST, port, "127.0.0.1", "/"))
                    .send("it works"));
            await(sleepMs(20));
            System.out.println(await(response.body()));
        }));
    }
}
