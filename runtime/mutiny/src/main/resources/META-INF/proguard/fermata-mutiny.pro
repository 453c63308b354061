# Mutiny loads these as services.
-keep class dev.fermata.mutiny.internal.BlockingGuard,dev.fermata.mutiny.internal.CancelOrder { public <init>(); }
-keep interface io.smallrye.mutiny.infrastructure.*Interceptor

# The adapter knows these by name.
-keepnames class io.smallrye.mutiny.**.UniOnTerminationCall,io.smallrye.mutiny.**.UniOnCancellationCall
-keepnames class io.smallrye.mutiny.**.UniRunSubscribeOn
-keep class io.smallrye.mutiny.Context { public <methods>; }
-keepclassmembernames class io.smallrye.mutiny.subscription.* { *** on*(...); }
