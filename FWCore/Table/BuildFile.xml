<!-- Headers only. -->
