package example;

import java.util.stream.IntStream;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.security.config.annotation.method.configuration.EnableReactiveMethodSecurity;
import org.springframework.security.core.userdetails.MapReactiveUserDetailsService;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.crypto.password.PasswordEncoder;

@SpringBootApplication
@EnableCaching
@EnableScheduling
@EnableResilientMethods
@EnableReactiveMethodSecurity
public class Shop {
    @Bean
    MapReactiveUserDetailsService users() {
        return new MapReactiveUserDetailsService(IntStream.range(0, 8)
                .mapToObj(number -> User.withUsername("user" + number)
                        .password("secret")
                        .roles("CUSTOMER")
                        .build())
                .toList());
    }

    /** A real one would make hashing most of the load. */
    @Bean
    PasswordEncoder passwords() {
        return new PasswordEncoder() {
            @Override
            public String encode(CharSequence raw) {
                return raw.toString();
            }

            @Override
            public boolean matches(CharSequence raw, String encoded) {
                return encoded.contentEquals(raw);
            }
        };
    }

    @Bean
    CacheManager caches() {
        CaffeineCacheManager caches = new CaffeineCacheManager();
        caches.setAsyncCacheMode(true);
        return caches;
    }
}
