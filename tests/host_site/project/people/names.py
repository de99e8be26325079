def public_name(user):
    return user.nickname
